import click


@click.command()
def patch() -> None:
    raise NotImplementedError
