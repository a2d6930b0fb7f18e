"""The commands that write, list and export ads."""

from collections.abc import Callable
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from phil_cli.options import DEFAULT_DB, Advertiser, Db, Encoding, Json, Language, Name, Seed
from phil_cli.output import counted, plain, show_figures, write_json
from phil_cli.tables import cell_of, show_table
from phil_cli.waiting import opened

Campaign = Annotated[str | None, Option(metavar="NAME", help="A campaign.")]
Group = Annotated[str | None, Option(metavar="NAME", help="An ad group.")]

_KINDS = ("advertisers", "campaigns", "ad_groups", "keywords", "negative_keywords")
_OUTCOMES = ("added", "updated", "unchanged", "retired")


def import_ads(
    files: Annotated[
        list[str],
        Argument(
            metavar="FILE...",
            help="Phil's flat format, a Google Ads Editor export, a Microsoft Advertising "
            "bulk file or a Google Merchant feed; - is standard input.",
        ),
    ],
    sync: Annotated[bool, Option("--sync", help="Retire what the files no longer have.")] = False,
    whole_account: Annotated[
        bool, Option("--whole-account", help="Also retire the advertisers' ads from other files.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would change.")] = False,
    default_bid: Annotated[
        str | None, Option(metavar="AMOUNT", help="For ads that have no bid, as in a feed.")
    ] = None,
    daily_budget: Annotated[
        str | None, Option(metavar="AMOUNT", help="For campaigns whose budget is not in the files.")
    ] = None,
    advertiser: Annotated[
        str | None, Option(metavar="NAME", help="Whose ads they are. No other's are changed.")
    ] = None,
    time_zone: Annotated[
        str | None,
        Option(metavar="ZONE", help="Of the campaigns' days, such as Europe/Paris; else UTC."),
    ] = None,
    learn: Annotated[bool, Option(help="Learn the concepts when that is due.")] = True,
    language: Language = None,
    encoding: Encoding = None,
    seed: Seed = 0,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Add or update campaigns, keywords and ads, all or none."""
    with opened(db, collection) as store:
        counts = store.ads.import_(
            files, sync=sync, whole_account=whole_account, dry_run=dry_run,
            default_bid=default_bid, daily_budget=daily_budget, advertiser=advertiser,
            time_zone=time_zone, encoding=encoding, language=language, learn=learn, seed=seed,
        )  # fmt: skip
    if as_json:
        write_json(counts)
    else:
        _show_import(counts)


def list_ads(
    advertiser: Advertiser = None,
    campaign: Campaign = None,
    ad_group: Group = None,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """List the ads: all, or those of a parent."""
    with opened(db, collection) as store:
        ads = store.ads.list(advertiser=advertiser, campaign=campaign, ad_group=ad_group)
    show_table(ads, as_json, empty="There are no ads; add some with `phil ads import`.")


def status_command(method: str, done: str, summary: str) -> Callable[..., None]:
    def command(
        ids: Annotated[list[str] | None, Argument(metavar="[AD]...", show_default=False)] = None,
        advertiser: Advertiser = None,
        campaign: Campaign = None,
        ad_group: Group = None,
        db: Db = DEFAULT_DB,
        collection: Name = "default",
        as_json: Json = False,
    ) -> None:
        parent = {"advertiser": advertiser, "campaign": campaign, "ad_group": ad_group}
        named = [kind.replace("_", " ") for kind, name in parent.items() if name is not None]
        if bool(ids) == bool(named):
            raise BadParameter("give either ads' ids, or --advertiser, --campaign or --ad-group.")
        with opened(db, collection) as store:
            count = getattr(store.ads, method)(ids or (), **parent)
        if as_json:
            write_json({done: count})
        else:
            print(f"{done.capitalize()} {counted(count, named[-1] if named else 'ad')}.")

    command.__doc__ = summary
    return command


def export(db: Db = DEFAULT_DB, collection: Name = "default", as_json: Json = False) -> None:
    """Write every ad as JSON Lines, which `ads import` reads."""
    with opened(db, collection) as store:
        for record in store.ads.export():
            write_json(record)


def settings(
    reserve: Annotated[
        str | None, Option(metavar="AMOUNT", help="The least that a click costs.")
    ] = None,
    floor: Annotated[
        float | None, Option(metavar="0..1", help="The least relevance of an ad that is shown.")
    ] = None,
    token_seconds: Annotated[
        int | None, Option(min=1, metavar="N", help="How long a click token lasts.")
    ] = None,
    db: Db = DEFAULT_DB,
    collection: Name = "default",
    as_json: Json = False,
) -> None:
    """Show or change the reserve price, the relevance floor and the life of a token."""
    with opened(db, collection) as store:
        figures = store.ads.settings(reserve=reserve, floor=floor, token_seconds=token_seconds)
    show_figures(figures, as_json)


def _show_import(counts: dict[str, Any]) -> None:
    for change in counts.get("changes", ()):
        values = "; ".join(
            name.replace("_", " ") + " " + " -> ".join(cell_of(name, v) or "none" for v in values)
            for name, values in change["values"].items()
        )
        where = f" in {change['under']}" if change["under"] else ""
        line = f"{change['change']:<8}{change['kind']} {change['name']}{where}"
        print(plain(line + f": {values}" * bool(values)))
    for kind, of_kind in [("ads", counts), *((kind, counts[kind]) for kind in _KINDS)]:
        figures = ", ".join(f"{of_kind[name]:,} {name}" for name in _OUTCOMES if of_kind[name])
        if figures or kind == "ads":
            print(f"{kind.replace('_', ' ').capitalize()}: {figures or 'none'}.")
    if skipped := ", ".join(f"{count:,} {kind}" for kind, count in counts["skipped"].items()):
        print(plain(f"Rows of kinds that Phil does not use: {skipped}."))
    if "changes" in counts:
        print("This was a dry run; nothing was written.")
