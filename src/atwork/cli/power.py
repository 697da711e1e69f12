"""`atwork power`: size a study, or its next cohort."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from atwork.cli import STUDY

SHARE = click.FloatRange(0, 1, min_open=True, max_open=True)
SIZE = click.IntRange(5, 100_000)
FAMILIES = click.Choice(["continuous", "ordinal", "binary"])
OF_A_PLAN, OF_A_STUDY = ("design", "family", "tasks", "icc", "baseline"), ("model", "term")

# Simulates a size, with the first size to try.
Simulation = tuple[Callable[[int], Any], Callable[[], int]]


@click.command("power", context_settings={"show_default": True})
@click.argument("folder", type=STUDY, required=False)
@click.option("--model", default="table3", help="A model of fct_model_fits.")
@click.option("--term", help="The coefficient to detect.  [default: the model's first]")
@click.option(
    "--effect",
    type=float,
    help="Its true size in log odds or, if continuous, in the outcome's units; "
    "with --design, in standard deviations.  [default: the estimate]",
)
@click.option(
    "--design",
    type=click.Choice(["between", "within"]),
    help="With no FOLDER: whether two conditions vary between or within people.",
)
@click.option("--family", type=FAMILIES, default="continuous", help="The design's outcome.")
@click.option("--tasks", type=click.IntRange(1, 200), default=1, help="Per person and condition.")
@click.option(
    "--icc", type=click.FloatRange(0, 0.95), default=0.5, help="People's share of the variance."
)
@click.option("--baseline", type=SHARE, default=0.5, help="A binary outcome's rate with no effect.")
@click.option("--power", "target", type=SHARE, default=0.8, help="The power wanted.")
@click.option("--alpha", type=SHARE, default=0.05, help="The level of the two-sided t test.")
@click.option("--participants", type=SIZE, multiple=True, help="Try this size only; may repeat.")
@click.option("--max-participants", type=SIZE, default=500, help="Where the search stops.")
@click.option("--replicates", type=click.IntRange(1), default=200, help="Studies for each size.")
@click.option("--seed", type=click.IntRange(0), help="[default: the study's random_seed, or 1]")
def command(
    folder: Path | None, participants: tuple[int, ...], max_participants: int, **given: Any
) -> None:
    """Simulate how many participants it takes to detect an effect.

    Give a built study's FOLDER to plan its next cohort, or --design and --effect before any data.
    """
    from statsmodels.stats.proportion import proportion_confint
    from threadpoolctl import threadpool_limits

    from atwork.regressions.sizing import search

    effect, target = given["effect"], given["target"]
    if effect is not None and (not math.isfinite(effect) or (effect == 0 and not participants)):
        raise click.BadParameter("no cohort can detect that effect.", param_hint="--effect")
    if not folder and (effect is None or not given["design"]):
        raise click.UsageError("Give a built study's folder, or both --design and --effect.")
    for name in OF_A_PLAN if folder else OF_A_STUDY:
        if _was_given(name):
            raise click.UsageError(
                f"--{name} does not apply with{'' if folder else 'out'} a folder."
            )
    if given["family"] != "binary" and _was_given("baseline"):
        raise click.UsageError("--baseline applies only with --family binary.")
    with threadpool_limits(1):
        simulate, guess = _from_study(folder, **given) if folder else _from_plan(**given)
        if participants:
            tried = [simulate(size) for size in sorted(set(participants))]
        else:
            tried = search(simulate, guess(), target, max_participants)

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


def _was_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


def _from_plan(
    design: str, alpha: float, replicates: int, seed: int | None, **given: Any
) -> Simulation:
    from atwork.regressions.sizing import Plan

    names = ("family", "effect", "tasks", "icc", "baseline")
    plan = Plan(design == "within", *(given[name] for name in names))
    unit = "standard deviations" if plan.family == "continuous" else "in log odds"
    click.echo(
        f"{plan.formula} ({plan.family}), with two conditions {design} people: an effect of "
        f"{plan.effect:g} {unit}, at alpha {alpha:g}. Sizes count both conditions' people."
    )
    simulate = partial(
        plan.simulate, alpha=alpha, replicates=replicates, seed=1 if seed is None else seed
    )
    return simulate, partial(plan.first_guess, alpha, given["target"])


def _from_study(
    folder: Path, model: str, alpha: float, replicates: int, seed: int | None, **given: Any
) -> Simulation:
    from atwork.mixed.simulation import power, term_column
    from atwork.regressions.sizing import first_guess, fit_study_model

    result, main_term, study_seed, successors, is_model_labelled = fit_study_model(folder, model)
    term, n_people = given["term"] or main_term, len(result.sample.people)
    fitted, error = float(result.params.iloc[term_column(result, term)]), result.bse[term]
    effect = fitted if given["effect"] is None else given["effect"]
    click.echo(
        f"{model}, {term}: an effect of {effect:.4g} (estimated as {fitted:.4g}, standard error "
        f"{error:.3g}, from {n_people} participants), at alpha {alpha:g}."
    )
    if is_model_labelled:
        click.echo("The study is model-labelled, and this takes any suggested codes as true.")
    if result.reason:
        click.echo(result.reason)
    for part in result.sample.parts:
        if not part.holds_constant(result.sample.people.codes):
            click.echo(f"Every size has the same {len(part)} groups of {part.name}.")
    if successors:
        click.echo(f"For the report's claim, plan with --model {' or '.join(successors)}.")
    seed = study_seed if seed is None else seed
    simulate = partial(
        power, result, term, effect=effect, alpha=alpha, replicates=replicates, seed=seed
    )
    return simulate, partial(first_guess, n_people, error, effect, alpha, given["target"])
