"""How much one token may ask of the workers and of the database, and for how long."""

MAX_UNFINISHED = 100
MAX_MEGABYTES = 500
HOURS_TO_FINISH = 6
DAYS_KEPT = 7

# However small its result, a job counts for this much, which bounds the number of them.
BYTES_A_JOB = 10_000

NO_ROOM = (
    f"A token's jobs may take up {MAX_MEGABYTES} MB, and there is no room for this one. "
    "Delete some old jobs, or ask for less."
)
TOO_MANY = (
    f"A token may have {MAX_UNFINISHED} unfinished jobs at once. "
    "Wait for one to finish, or cancel one."
)
