"""The languages that Phil knows, and their function words."""

import Stemmer

from phil.errors import InputError

DEFAULT_LANGUAGE = "english"
UNSTEMMED = ("none", "chinese", "japanese", "korean", "thai")

_CODES = """
    ar:arabic ca:catalan cs:czech da:danish de:german el:greek en:english eo:esperanto es:spanish
    et:estonian eu:basque fa:persian fi:finnish fr:french ga:irish hi:hindi hu:hungarian
    hy:armenian id:indonesian it:italian ja:japanese ko:korean lt:lithuanian ne:nepali nl:dutch
    no:norwegian pl:polish pt:portuguese ro:romanian ru:russian sr:serbian sv:swedish ta:tamil
    th:thai tr:turkish yi:yiddish zh:chinese"""
_NAMES = dict(pair.split(":") for pair in _CODES.split())


def language_named(name: str) -> str:
    """Return the language that an English name or an ISO 639-1 code stands for."""
    wanted = name.strip().lower()
    language = _NAMES.get(wanted, wanted)
    known = sorted([*Stemmer.algorithms(), *UNSTEMMED])
    if language not in known:
        raise InputError(f"unknown language {name!r}; choose one of {', '.join(known)}")
    return language


def code_of(language: str) -> str:
    """Return a language's ISO 639-1 code, or that of English if it has none."""
    return next((code for code, name in _NAMES.items() if name == language), "en")


# Articles and links that a keyword is the same without. "To" and "from" are not among them.
FILLERS = {
    "english": "a an and at by for in of on the with",
    "dutch": "de een en het in met op voor",
    "french": "avec d de des du en et l la le les pour un une",
    "german": "das dem den der des die ein eine einen fur im in mit und",
    "italian": "con di e gli i il in l la le lo per un una uno",
    "portuguese": "as com e em o os um uma",
    "russian": "для и с",
    "spanish": "con el en la las los para un una y",
}

# Words that say how someone wants a thing, and not what. An ad need not have them.
# "New" and "top" are left out, for the sake of New York and tank tops.
SHOPPING = {
    "english": """affordable best buy cheap cheapest cost deal discount near online price purchase
        sale shop store today""",
    "dutch": "aanbieding beste goedkoop goedkope kopen online prijs",
    "french": "achat acheter cher ligne meilleur prix promo soldes vente",
    "german": "angebot beste bestellen billig günstig kaufen online preis",
    "italian": "acquistare comprare economico migliore offerta online prezzo",
    "portuguese": "barato comprar melhor oferta online preço",
    "russian": "дешево заказать купить лучший недорого цена",
    "spanish": "barato comprar mejor oferta online precio",
}

# What any seller says, which therefore marks no meaning of a query.
SALES_TALK = {
    "english": """day delivery fast free great guarantee new next offer order quality return save
        shipping stock warranty year""",
}

# These are indexed, but a query is matched on them only if it has no other words.
STOP_WORDS = {
    "english": """
        a about above after again against all almost along already also although always am among
        an and another any anyone anything are aren around as at be became because become been
        before being below between both but by can cannot could couldn did didn do does doesn
        doing done down during each either else enough especially etc even ever every few for from
        further get give given had hadn has hasn have haven having he hence her here hers herself
        him himself his how however i if in into is isn it its itself just ll many may me might
        more most much must my myself neither no nor not now of off often on once only onto or
        other others otherwise our ours ourselves out over own per perhaps please quite rather s
        same several shall she should shouldn since so some someone something such t than that the
        their theirs them themselves then there thereby therefore these they this those though
        through throughout thus to together too toward towards under unless until up upon us ve
        very via was wasn we were weren what whatever when whenever where whereas wherein whether
        which while who whoever whom whose why will with within without would wouldn yet you your
        yours yourself""",
    "dutch": """
        aan al als bij dan dat de deze die dit door een en er haar had heeft het hij hoe hun ik in
        is je maar met naar niet nog of om ook op over te tot uit van voor waar was wat we werd wie
        wordt ze zich zij zijn zo""",
    "french": """
        a à au aux avec ce ces cet cette comme comment d dans de des du elle elles en est et être
        eux il ils j je l la le les leur leurs lui ma mais me mes mon n ne nos notre nous on ont ou
        où par pas plus pour qu que quel quelle qui s sa sans se ses si son sont sur ta te tes toi
        tu un une vos votre vous y""",
    "german": """
        aber als am an auch auf aus bei bis da das dass dem den denn der des die dies diese diesem
        diesen dieser doch du durch ein eine einem einen einer eines er es für gegen habe haben hat
        hatte ich ihm ihn ihr ihre im in ist kann man mehr mit nach nicht noch nur ob oder ohne
        schon sei sein seine sich sie sind so über um und uns unter vom von vor war waren warum was
        wenn wer werden wie wir wird wo wurde wurden zu zum zur""",
    "italian": """
        a ad agli ai al alla alle anche che chi ci come con d da dal dalla degli dei del dell della
        delle di e è ed gli ha hanno i il in l la le lo ma ne nei nel nell nella non o per più
        questa questo se si sono su sua sul sulla suo tra un una uno""",
    "portuguese": """
        a à ao aos as às com como da das de do dos e é ela ele eles em entre era essa esse esta
        este eu foi mais mas na não nas no nos o os ou para pela pelo por qual quando que quem são
        se sem ser seu sua também tem um uma""",
    "russian": """
        а без бы был была были было быть в во вот все вы где да для до его ее её если есть же за и
        из или им их к как когда кто ли мы на над не нет но о об он она они оно от по под при с со
        так также то только ты у уже чем что чтобы это этот я""",
    "spanish": """
        a al como cómo con cual cuando de del desde donde e el él ella ellos en entre es esa ese
        esta está este esto fue ha han hay la las le les lo los más me mi muy ni no nos o para pero
        por que qué quien se ser si sin sobre son su sus también te tu un una uno unos y ya yo""",
}
