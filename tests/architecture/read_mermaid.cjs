// Draws the chart on stdin with Mermaid, and prints what a reader would see as JSON.
const { JSDOM } = require("jsdom");
const { pathToFileURL } = require("node:url");

const { window } = new JSDOM("<body></body>");
Object.assign(globalThis, { window, document: window.document, CSSStyleSheet: window.CSSStyleSheet });
// There is no layout here.
window.SVGElement.prototype.getBBox = () => ({ x: 0, y: 0, width: 50, height: 20 });
window.SVGElement.prototype.getComputedTextLength = () => 50;

import(pathToFileURL(require.resolve("mermaid"))).then(async ({ default: mermaid }) => {
  const { svg } = await mermaid.render("chart", require("node:fs").readFileSync(0, "utf8"));
  const page = new JSDOM(svg).window.document;
  const texts = (selector) => [...page.querySelectorAll(selector)].map((e) => e.textContent);
  const markup = texts("img, a, b, i, em, strong, br, math, script");
  const seen = { files: texts(".cluster-label"), nodes: texts(".node"), edges: texts("g.edgeLabel") };
  console.log(JSON.stringify({ ...seen, markup }));
});
