from gitgraph._cli import main

main()
