"""The `regrade` command, and where errors become messages."""

import gc
from typing import Any

import click

from audit.cli import (
    answers,
    compare,
    export,
    importing,
    label,
    managing,
    patch,
    queue,
    reports,
    safekeeping,
    sample,
    serving,
    sheet,
    suggestions,
    taxonomy,
    team,
    versions,
)
from audit.cli.output import say
from audit.errors import RegradeError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RegradeError as error:
            say(f"Error: {error}")
            ctx.exit(2)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[
        serving.demo,
        serving.serve,
        importing.import_,
        reports.status,
        label.label,
        sheet.sheet,
        reports.metrics,
        answers.answers,
        answers.verdicts,
        answers.refit,
        taxonomy.taxonomy,
        queue.queue,
        sample.sample,
        compare.compare,
        taxonomy.report,
        team.agreement,
        team.revert,
        export.export,
        patch.patch,
        suggestions.suggestions,
        suggestions.rechunk,
        versions.version,
        managing.runs,
        managing.datasets,
        reports.settings,
        safekeeping.backup,
        safekeeping.copy,
    ],
)
@click.version_option(package_name="regrade")
def regrade() -> None:
    """Audit the ground truth of a RAG system."""


def main() -> None:
    gc.disable()  # a command is short-lived, and scanning its millions of records for cycles takes a third of its time
    regrade(prog_name="regrade")
