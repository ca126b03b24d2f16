from awen_worker.main import app

app()
