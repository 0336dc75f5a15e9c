# Copy to .github/workflows/. Fails a pull request that brings a damaged file or a false record.
#
# It does not gate on `status --check`: a merge may rightly leave a file without a record.
name: Verify the code graph
on: pull_request
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # the trial merge and the branch that it goes into
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install gitgraph
        env:
          # A repository variable, such as git+https://example.com/gitgraph.git@v0.1.0
          SOURCE: ${{ vars.GITGRAPH_SOURCE }}
        run: pip install "$SOURCE"
      - name: Verify
        run: gitgraph verify --since HEAD^1
