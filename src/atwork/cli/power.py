"""`atwork power`: size the next cohort."""

import math
from pathlib import Path

import click

from atwork.cli import STUDY

SHARE = click.FloatRange(0, 1, min_open=True, max_open=True)
SIZE = click.IntRange(5)


@click.command("power", context_settings={"show_default": True})
@click.argument("folder", type=STUDY)
@click.option("--model", default="table3", help="A model in the regressions seed.")
@click.option("--term", help="The coefficient to detect.  [default: the model's first]")
@click.option("--effect", type=float, help="Its true size in log odds.  [default: the estimate]")
@click.option("--power", "target", type=SHARE, default=0.8, help="The power wanted.")
@click.option("--alpha", type=SHARE, default=0.05, help="The level of the two-sided t test.")
@click.option("--participants", type=SIZE, multiple=True, help="Try this size only; may repeat.")
@click.option("--max-participants", type=SIZE, default=500, help="Where the search stops.")
@click.option("--replicates", type=click.IntRange(1), default=200, help="Studies for each size.")
@click.option("--seed", type=click.IntRange(0), help="[default: the study's random_seed]")
def command(
    folder: Path,
    model: str,
    term: str | None,
    effect: float | None,
    target: float,
    alpha: float,
    participants: tuple[int, ...],
    max_participants: int,
    replicates: int,
    seed: int | None,
) -> None:
    """Simulate how many participants the next cohort needs to detect an effect."""
    from statsmodels.stats.proportion import proportion_confint
    from threadpoolctl import threadpool_limits

    from atwork import ordinal
    from atwork.ordinal.simulation import term_column
    from atwork.regressions.sizing import first_guess, fit_study_model, search

    if effect is not None and (not math.isfinite(effect) or (effect == 0 and not participants)):
        raise click.BadParameter("no cohort can detect that effect.", param_hint="--effect")
    result, study_seed = fit_study_model(folder, model)
    name = term or result.fixed_names[0]
    fitted = float(result.params.iloc[term_column(result, name)])
    size = fitted if effect is None else effect

    def simulate(n_groups: int) -> ordinal.Power:
        chosen_seed = study_seed if seed is None else seed
        return ordinal.power(result, name, n_groups, size, alpha, replicates, chosen_seed)

    click.echo(
        f"{model}, {name}: an effect of {size:.4g} (estimated as {fitted:.4g}, standard error "
        f"{result.bse[name]:.3g}, from {result.n_groups} participants), at alpha {alpha:g}."
    )
    if result.reason:
        click.echo(result.reason)
    with threadpool_limits(1):
        if participants:
            tried = [simulate(n_groups) for n_groups in sorted(set(participants))]
        else:
            guess = first_guess(result, name, size, alpha, target)
            tried = search(simulate, guess, target, max_participants)

    click.echo("\nparticipants  power   95% interval  no estimate")
    for found in tried:
        low, high = proportion_confint(found.detected, found.replicates, method="wilson")
        click.echo(
            f"{found.n_groups:>12}  {found.power:.3f}  {low:.3f} - {high:.3f}  {found.failed:>11}"
        )
    if enough := [found.n_groups for found in tried if found.power >= target]:
        click.echo(f"\nOf the sizes tried, {enough[0]} is the smallest with {target:.0%} power.")
    else:
        click.echo(f"\nNo size tried, up to {tried[-1].n_groups}, has {target:.0%} power.")
    if effect is None:
        click.echo("The estimate is itself uncertain: set --effect to the smallest that matters.")
