from awen_worker.main import main

main()
