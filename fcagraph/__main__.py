from fcagraph.cli import main

main()
