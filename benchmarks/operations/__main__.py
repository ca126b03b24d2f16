# The child process that lays out maps runs this file too, and must not load the whole API.
if __name__ == "__main__":
    from benchmarks.operations.timing import main

    main()
