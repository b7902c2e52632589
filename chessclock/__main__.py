from chessclock.cli.main import main

main()
