import click


@click.command()
def rechunk() -> None:
    raise NotImplementedError


@click.command()
def suggestions() -> None:
    raise NotImplementedError
