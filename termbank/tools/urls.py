from django.urls import path, re_path

from termbank.tools.models import Key
from termbank.tools.views import keyed, pages

app_name = "tools"
urlpatterns = [
    path("", pages.text, name="text"),
    path("writing/", pages.key_list, {"purpose": Key.Purpose.CHECKING.value}, name="checking"),
    path("addresses/", pages.key_list, {"purpose": Key.Purpose.FILE.value}, name="file"),
    path("published/", pages.key_list, {"purpose": Key.Purpose.PAGE.value}, name="page"),
    path("keys/<int:pk>/revoke/", pages.revoke, name="revoke"),
]

# Outside any bank's address. Clients add `/v2/check` to what they are given, so a key cannot go in the query.
keyed_urls = (
    [
        path("v2/check", keyed.check, name="check"),
        path("v2/languages", keyed.languages, name="languages"),
        # Clients differ in what they add to the address that they are given, and whether they mind its last slash.
        re_path(r"^check/(?P<secret>[^/]+)/+(?:v2/+)?check$", keyed.check, name="check"),
        re_path(r"^check/(?P<secret>[^/]+)/+(?:v2/+)?languages$", keyed.languages, name="languages"),
        path("glossary/<str:secret>/<str:name>", keyed.file, name="file"),
        path("published/<str:secret>/", keyed.page, name="page"),
    ],
    "keyed",
)
