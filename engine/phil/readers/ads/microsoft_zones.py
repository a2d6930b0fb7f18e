"""Microsoft Advertising's names for time zones."""

from phil.readers.ads.values import zone_of
from phil.readers.ads.words import key_of

# By how each name starts, since their spelling differs between the guide and the kits.
_STARTS = """
    abudhabi=Asia/Dubai adelaide=Australia/Adelaide alaska=America/Anchorage almaty=Asia/Almaty
    amsterdam=Europe/Amsterdam arizona=America/Phoenix astana=Asia/Dhaka athens=Europe/Athens
    atlantictime=America/Halifax auckland=Pacific/Auckland azores=Atlantic/Azores
    baghdad=Asia/Baghdad baku=Asia/Baku bangkok=Asia/Bangkok beijing=Asia/Shanghai
    belgrade=Europe/Belgrade bogota=America/Bogota brasilia=America/Sao_Paulo
    brisbane=Australia/Brisbane brussels=Europe/Brussels bucharest=Europe/Bucharest
    buenosaires=America/Argentina/Buenos_Aires cairo=Africa/Cairo canberra=Australia/Sydney
    capeverde=Atlantic/Cape_Verde caracas=America/Caracas casablanca=Africa/Casablanca
    centralamerica=America/Guatemala centraltime=America/Chicago chennai=Asia/Kolkata
    chihuahua=America/Mazatlan darwin=Australia/Darwin easterntime=America/New_York
    ekaterinburg=Asia/Yekaterinburg fiji=Pacific/Fiji greenland=America/Nuuk
    greenwichmeantime=Europe/London guadalajara=America/Mexico_City guam=Pacific/Guam
    harare=Africa/Harare hawaii=Pacific/Honolulu helsinki=Europe/Helsinki hobart=Australia/Hobart
    indianaeast=America/Indiana/Indianapolis internationaldateline=Etc/GMT+12 irkutsk=Asia/Irkutsk
    islamabad=Asia/Karachi islandamabad=Asia/Karachi jerusalem=Asia/Jerusalem kabul=Asia/Kabul
    kathmandu=Asia/Kathmandu krasnoyarsk=Asia/Krasnoyarsk kualalumpur=Asia/Kuala_Lumpur
    kuwait=Asia/Kuwait magadan=Pacific/Guadalcanal midatlantic=Etc/GMT+2 midway=Pacific/Pago_Pago
    moscow=Europe/Moscow mountaintime=America/Denver nairobi=Africa/Nairobi
    newfoundland=America/St_Johns nukualofa=Pacific/Tongatapu osaka=Asia/Tokyo
    pacifictime=America/Los_Angeles perth=Australia/Perth rangoon=Asia/Yangon
    santiago=America/Santiago sarajevo=Europe/Sarajevo saskatchewan=America/Regina seoul=Asia/Seoul
    solomon=Pacific/Guadalcanal srijaya=Asia/Colombo taipei=Asia/Taipei tehran=Asia/Tehran
    vladivostok=Asia/Vladivostok westcentralafrica=Africa/Lagos yakutsk=Asia/Yakutsk
"""
_ZONES = dict(pair.split("=") for pair in _STARTS.split())


def known_zone(name: str) -> str | None:
    key = key_of(name)
    return next((zone for start, zone in _ZONES.items() if key.startswith(start)), None)


def iana_zone(name: str) -> str:
    return known_zone(name) or zone_of(name)
