from waypost_server.cli.main import main

main()
