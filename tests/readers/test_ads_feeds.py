import pytest
from msgspec import UNSET

from phil.campaigns import Place
from phil.errors import InputError

SPACE = 'xmlns:g="http://base.google.com/ns/1.0"'
TABLE = """id\ttitle\tdescription\tlink\tavailability\tProduct Type\texpiration_date
p1\t55" TV\t<p>Big &amp; <b>bright</b></p>\t/tv\tout of stock\tTVs\t2027-07-11T11:07+0100
"""
DETAILS = """<g:id>p1</g:id><title>55" TV</title><g:availability>out_of_stock</g:availability>
<g:product_type>TVs</g:product_type><g:expiration_date>2027-07-11</g:expiration_date>"""
RSS = f"""
<?xml version="1.0"?><rss {SPACE}><channel><title>Shop</title><item>{DETAILS}<link>/tv</link>
<description><![CDATA[<p>Big &amp; <b>bright</b></p>]]></description></item></channel></rss>"""
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom" {SPACE}><entry><id>tag:1</id>{DETAILS}
<link href="/tv"/><summary>Big &amp; <b>bright</b></summary></entry></feed>"""


@pytest.mark.parametrize("content", [TABLE, RSS, ATOM], ids=["table", "rss", "atom"])
def test_a_product(ads, content):
    (ad,) = ads(content, name="feed")
    assert (ad.name, ad.title, ad.text, ad.url) == ("p1", '55" TV', "Big & bright", "/tv")
    assert (ad.in_stock, ad.end_date, ad.fields) == (False, "2027-07-11", {"product_type": "TVs"})
    assert ad.parent == Place("default", "products", "default")
    assert (ad.bid, ad.status, ad.is_whole) == (UNSET, "active", False)


def test_bare_and_proper_quotes(ads):
    rows = ['a\t"Best" TV\t/a', 'b\t"Open\t/b', 'c\t"Two\n""lines"""\t/c', 'd\tTV 55"\t/d']
    read = ads("\n".join(["id\ttitle\tlink", *rows]))
    assert [ad.title for ad in read] == ['"Best" TV', '"Open', 'Two\n"lines"', 'TV 55"']
    assert [ad.line for ad in read] == [2, 3, 4, 6]


@pytest.mark.parametrize(
    ("cells", "serves"),
    [
        ("in_stock,,", True),
        ("preorder,,Display_ads", True),
        ("backorder,,", True),
        ("in_stock,ads,", False),
        ('in_stock,,"Free_listings, Shopping_ads"', False),
    ],
)
def test_what_serves(ads, cells, serves):
    (ad,) = ads(f"id,title,link,availability,pause,excluded_destination\np,T,/p,{cells}\n")
    assert (ad.in_stock and ad.status == "active") is serves


def test_the_redirect_comes_before_the_link(ads):
    assert ads("id,title,link,ads redirect\np,T,/p,/go\n")[0].url == "/go"


def test_a_supplemental_feed_changes_only_what_it_has(ads):
    (ad,) = ads("id,availability\np,out_of_stock\n")
    assert (ad.in_stock, ad.title, ad.url, ad.fields) == (False, UNSET, UNSET, UNSET)


def test_repeated_and_nested_elements(ads):
    more = "<g:size>S</g:size><g:size>M</g:size><g:shipping><g:price>1 USD</g:price></g:shipping>"
    (ad,) = ads(RSS.replace("</item>", more + "</item>"))
    assert (ad.fields["size"], ad.fields["shipping"]) == (["S", "M"], {"price": "1 USD"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE rss [<!ENTITY a "b">]><rss/>', "line 1: it has an entity"),
        ("<rss>\n<item><title>A & B</title></item></rss>", "line 2: it is not well-formed"),
        ("<rss>\n<item><id>p</id>", "line 2: it is not well-formed"),
        ("<rss>\n<item><title>T</title></item></rss>", 'line 2: it has no "id"'),
        ("<rss>" + "<a>" * 100, "nest too deep"),
        ("<html></html>", "not a product feed"),
        ("id,title,link\np,,/p\n", 'line 2: it has no "title"'),
        ("id,title,link,availability\np,T,/p,soon\n", 'line 2, "availability"'),
    ],
)
def test_bad_feeds(ads, content, cause):
    with pytest.raises(InputError, match=cause):
        ads(content)
