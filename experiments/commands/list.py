import click


@click.command()
@click.argument("game", required=False)
def command(game: str | None) -> None:
    """Show the games, parameters, strategies, questions, figures and studies on offer.

    With GAME (a name or a file of your own), show that game alone, with its strategies' weights.

    \b
    Examples:
      balance list
      balance list magic-city
    """
    from experiments.commands._listing import listing

    click.echo("\n".join(listing(game)))
