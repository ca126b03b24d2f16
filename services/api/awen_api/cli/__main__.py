from awen_api.cli import main

main()
