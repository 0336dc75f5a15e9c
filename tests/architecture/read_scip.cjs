// Prints an index as JSON, through the bindings that come with the scip-typescript at argv[2].
const fs = require("node:fs");
const path = require("node:path");

const { scip } = require(path.join(path.dirname(fs.realpathSync(process.argv[2])), "scip.js"));
console.log(JSON.stringify(scip.Index.deserializeBinary(fs.readFileSync(process.argv[3])).toObject()));
