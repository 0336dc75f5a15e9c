# Copy to .github/workflows/. After each push to the default branch, adds the records that merges
# left out, folds the deltas, and rewrites the base when that is due.
name: Keep the code graph
on:
  push:
    branches: [main]
permissions:
  contents: write
concurrency: gitgraph-upkeep
jobs:
  upkeep:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install gitgraph
        env:
          # A repository variable, such as git+https://example.com/gitgraph.git@v0.1.0
          SOURCE: ${{ vars.GITGRAPH_SOURCE }}
        run: pip install "$SOURCE"
      - name: Update
        run: |
          if gitgraph status --json | grep -q '"due": "compact"'; then
            gitgraph compact
          else
            gitgraph update
          fi
          git diff --cached --quiet && exit 0
          git -c user.name=gitgraph -c user.email=gitgraph@example.invalid \
            commit --quiet --message "Update the code graph"
          git push && exit 0
          # If the branch has moved on, the run for that push does this work again.
          git fetch --quiet
          test "$(git rev-parse '@{upstream}')" != "$(git rev-parse HEAD^)"
