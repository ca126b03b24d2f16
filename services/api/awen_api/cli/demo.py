"""`awen demo`."""

from awen_api.cli.options import DataDir


def demo(data_dir: DataDir = None) -> None:
    """Add the sample campaign, and print its ids and fresh tokens as JSON."""
    from awen_api.cli.opening import open_service, read_settings
    from awen_api.features.sample import add_sample

    with open_service(read_settings(data_dir)) as service:
        print(add_sample(service).model_dump_json(indent=2))
