"""The `ads` commands: those that match, explain and keep the books, and the list of all."""

from typing import Annotated

from typer import Argument, BadParameter, Option, Typer

from phil.ads.options import SLOTS, Breakdown
from phil_cli import campaigns
from phil_cli.options import DEFAULT_DB, Advertiser, Db, Encoding, Json, Name, Seed
from phil_cli.output import plain, write_json
from phil_cli.queries import QueryFile, batches_of, text_of
from phil_cli.tables import cell_of, show_table, write_csv
from phil_cli.waiting import bars, opened

Day = Annotated[str | None, Option(metavar="DATE", help="Inclusive, in each campaign's time zone.")]


def match(
    query: Annotated[list[str] | None, Argument(metavar="QUERY", show_default=False)] = None,
    queries: QueryFile = None,
    k: Annotated[
        int | None,
        Option("-k", min=0, metavar="N", help=f"How many slots: {SLOTS}, or 10 with no auction."),
    ] = None,
    auction: Annotated[bool, Option(help="If not, rank by relevance alone, with no floor.")] = True,
    preview: Annotated[
        bool, Option("--preview", help="Count no impressions and give no click tokens.")
    ] = False,
    encoding: Encoding = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Run the auction for a query, and show the winners with their prices and click tokens."""
    asked = batches_of(query, queries, encoding, "QUERY")
    with opened(db, collection) as store:
        for ids, texts in asked:
            for key, text in zip(ids, texts, strict=True):
                slate = store.ads.match(text, k, auction=auction, preview=preview)
                slate.id = key
                bars.clear()
                if as_json:
                    write_json(slate.to_dict())
                else:
                    from phil_cli.answers import show_slate

                    show_slate(slate)


def why(
    query: Annotated[str, Argument(metavar="QUERY", help="In quotes, if it has spaces.")],
    ad: Annotated[str, Argument(metavar="AD", help="The ad's id.")],
    k: Annotated[int, Option("-k", min=0, metavar="N", help="How many slots.")] = SLOTS,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Say what stops or places an ad for a query."""
    with opened(db, collection) as store:
        facts = store.ads.why(text_of([query]), ad, k)
    if as_json:
        write_json(facts)
        return
    print(
        plain(
            f"{'Shown' if facts['shown'] else 'Not shown'} ({facts['reason']}). {facts['detail']}"
        )
    )
    if facts["relevance"] is not None:
        by = f"the keyword {facts['keyword']}" if facts["keyword"] else "its text"
        figures = f"relevance {facts['relevance']:.3f}, quality {facts['quality']:.3f}"
        print(plain(f"Judged by {by}: {figures}, bid {cell_of('bid', facts['bid_micros'])}."))


def click(
    token: Annotated[str, Argument(metavar="TOKEN")],
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Charge for a click on an ad that was shown. A token is charged only once."""
    with opened(db, collection) as store:
        receipt = store.ads.click(token)
    if as_json:
        write_json(receipt)
        return
    charge = cell_of("charged_micros", receipt["charged_micros"])
    if receipt["replayed"]:
        print("This click was already counted; nothing more was charged.")
    else:
        print(plain(f"Charged {charge} to {receipt['campaign']} for the ad {receipt['ad']}."))
    if receipt["url"]:
        print(plain(receipt["url"]))


def report(
    by: Annotated[
        Breakdown, Option(case_sensitive=False, help="What a row is.")
    ] = Breakdown.campaign,
    since: Day = None,
    until: Day = None,
    advertiser: Advertiser = None,
    as_csv: Annotated[bool, Option("--csv", help="Write CSV for a spreadsheet.")] = False,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Show impressions, clicks, spend and search terms."""
    if as_csv and as_json:
        raise BadParameter("give either --csv or --json.")
    with opened(db, collection) as store:
        rows = store.ads.report(by.value, since=since, until=until, advertiser=advertiser)
    if as_csv:
        write_csv([row | {"spend": cell_of("spend_micros", row["spend_micros"])} for row in rows])
    else:
        show_table(rows, as_json, empty="There is nothing to report.")


app = Typer(
    help="Import ads, match them to queries, and keep the books.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.command("import")(campaigns.import_ads)
app.command()(match)
app.command()(why)
app.command()(click)
app.command()(report)
app.command("list")(campaigns.list_ads)
for method, done, summary in (
    ("pause", "paused", "Pause ads, or an advertiser, campaign or group."),
    ("resume", "resumed", "Undo a pause."),
    ("delete", "deleted", "Delete ads, or a parent with all that is under it."),
):
    app.command(method)(campaigns.status_command(method, done, summary))
app.command()(campaigns.export)
app.command()(campaigns.settings)
