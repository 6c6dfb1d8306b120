from urllib.parse import urlencode
from urllib.request import Request, urlopen

from tests.processes import is_running, wait_for

TOKEN = "a" * 32


def test_an_acknowledged_decision_outlives_the_web_process(site):
    site.call("add_cards", 5)
    server = site.serve()
    wait_for(lambda: site.call("count", "jobs.Worker") == 2)
    headers = {"Cookie": f"sessionid={site.call('session')}; csrftoken={TOKEN}", "X-CSRFToken": TOKEN}
    forms = [site.call("decision", card) for [card] in site.call("values", "review.Card", "id")]
    for form in forms:
        with urlopen(
            Request(f"{site.url}/banks/heritage/review/decide/?pair=fr:ar", urlencode(form).encode(), headers)
        ) as answer:
            assert answer.status == 200
    server.kill()

    assert site.call("values", "review.Decision", "source") == [[form["term"]] for form in forms]
    assert site.call("count", "banks.Concept") == 5
    wait_for(lambda: not any(map(is_running, site.worker_ids())))  # nor are its workers left behind
