import io
import zipfile

import pytest
from django.core.files.base import ContentFile
from PIL import Image

from termbank.backups.writing import back_up
from termbank.banks.pictures import add_picture
from termbank.banks.services import create_bank
from termbank.formats import images
from termbank.home.deleting import delete_bank
from termbank.jobs.runner import execute
from tests.banks.team import Person, picture


@pytest.fixture
def entry(amel, client):
    client.force_login(amel.user)
    return amel.add(("fr", "masque"))


def files(settings):
    return [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_a_picture_is_served_safely_and_stays_for_the_history(amel, entry, client, settings):
    page = f"{entry.get_absolute_url()}pictures/"
    for caption in ("Un masque", ""):
        client.post(page, {"file": picture(format="JPEG", name="page.html"), "caption": caption})
    entry.refresh_from_db()
    [(address, caption)], stored = entry.pictures.items(), amel.bank.pictures.get()
    assert (caption, entry.version, len(files(settings))) == ("Un masque", 2, 1)
    for url in (f"/banks/heritage/terms/pictures/{stored.pk}/", f"/api/banks/heritage/pictures/{stored.pk}/file/"):
        response = client.get(url)
        assert response.getvalue() == picture(format="JPEG").read()
        assert (response["Content-Type"], response["X-Content-Type-Options"]) == ("image/jpeg", "nosniff")
        assert "sandbox" in response["Content-Security-Policy"]
    client.post(page, {"version": 2, "address": address, "remove": ""})
    assert '<img src="/banks' not in client.get(entry.get_absolute_url()).text
    amel.undo_step(entry.changes.latest("pk"))
    assert f'<img src="/banks/heritage/terms/pictures/{stored.pk}/"' in client.get(entry.get_absolute_url()).text
    delete_bank(amel.bank)
    execute(amel.bank.jobs.get(kind="delete-bank").pk)
    assert files(settings) == []


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "is not a PNG"),
        (b"GIF89a<html>", "is not a PNG|pixels"),
        (picture(size=(30, 30)).read()[:60], "damaged"),
        (picture(format="TIFF").read(), "is not a PNG"),
        (picture(size=(50, 50)).read(), "pixels"),
        (picture().read() + bytes(5000), "larger than the limit"),
        (b"", "is not a PNG"),
    ],
    ids=range(7),
)
def test_what_is_no_picture_or_too_large_is_refused(entry, client, settings, monkeypatch, content, problem):
    monkeypatch.setattr(images, "MAX_PIXELS", 1000)
    monkeypatch.setattr(images, "MAX_BYTES", 5000)
    response = client.post(f"/api/banks/heritage/entries/{entry.pk}/picture/", {"file": ContentFile(content, "a.png")})
    assert response.status_code == 400
    assert any(words in response.text for words in problem.split("|"))
    assert files(settings) == []


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_photo_loses_its_camera_data_and_stays_upright(amel, entry, format):
    exif, photo = Image.Exif(), io.BytesIO()
    exif.update({0x0112: 6, 0x013B: "Secret owner", 0x8825: {0x0012: "Secret place"}})
    Image.new("RGB", (40, 30), "red").save(photo, format, exif=exif, xmp=b"<x>Secret note</x>")
    assert photo.getvalue().count(b"Secret") >= 2
    add_picture(entry, ContentFile(photo.getvalue(), "photo"), user=amel.user)
    kept = amel.bank.pictures.get().file.read()
    image = Image.open(io.BytesIO(kept))
    assert b"Secret" not in kept
    assert (image.format, image.size, dict(image.getexif())) == (format, (40, 30), {0x0112: 6})
    assert image.getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=3)
    add_picture(entry, ContentFile(kept, "again"), user=amel.user)
    assert amel.bank.pictures.count() == 1

    image.save(damaged := io.BytesIO(), format, exif=b"Exif\0\0Secret rubbish")
    add_picture(entry, ContentFile(damaged.getvalue(), "damaged"), user=amel.user)
    assert b"Secret" not in amel.bank.pictures.latest("pk").file.read()


def test_an_address_shows_neither_another_banks_picture_nor_a_foreign_one(amel, entry, client):
    other = Person(create_bank(name="Other", languages=["fr", "ar"], user=amel.user), amel.user)
    add_picture(other.add(("fr", "secret")), picture(), user=amel.user)
    addresses = [other.bank.pictures.get().address, "https://example.org/a.png", "javascript:alert(1)"]
    amel.edit(entry, pictures=dict.fromkeys(addresses, ""))
    page = client.get(entry.get_absolute_url()).text.partition("<main")[2]
    assert "<img" not in page
    assert 'href="https://example.org/a.png"' in page
    assert 'href="javascript' not in page


def test_a_backup_holds_the_pictures(amel, entry, transactional_db, tmp_path):
    add_picture(entry, picture(), user=amel.user)
    back_up(tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert archive.read(f"files/{amel.bank.pictures.get().file.name}") == picture().read()
