from skillpack.cli import main

main()
