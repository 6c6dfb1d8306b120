"""Send the forms of a page as a browser would, without one."""

from dataclasses import dataclass, field, replace
from urllib.parse import urljoin

import lxml.html
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client


def browser_client(user=None):
    client = Client(enforce_csrf_checks=True, headers={"Origin": "http://testserver"})
    if user:
        client.force_login(user)
    return client


@dataclass
class Form:
    button: str
    address: str
    fields: dict
    element: object = field(repr=False)
    files: dict = field(default_factory=dict)

    def typed(self, values):
        return replace(self, fields=self.fields | {name: [value] for name, value in values.items()})

    def send(self, client, **options):
        files = {name: SimpleUploadedFile(*file) for name, file in self.files.items()}
        return client.post(self.address, self.fields | files, **options)


def forms_in(response):
    """One for each button that posts."""
    here = f"{response.request['PATH_INFO']}?{response.request['QUERY_STRING']}".rstrip("?")
    page = lxml.html.fromstring(response.text)
    for unused in page.xpath("//template"):
        unused.drop_tree()
    for element in page.forms:
        if element.method != "POST":
            continue
        for button in element.xpath(".//button[not(@type='button')]"):
            fields = {}
            for name, value in [*element.form_values(), (button.get("name"), button.get("value", ""))]:
                if name:
                    fields.setdefault(name, []).append((value or "").removeprefix("\n"))
            address = urljoin(here, button.get("formaction") or element.get("action") or "")
            yield Form(" ".join(button.text_content().split()), address, fields, element)


def form_in(response, button):
    return next(form for form in forms_in(response) if form.button == button)
