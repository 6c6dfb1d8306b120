"""The Celery app. It has one task, which hands a job's id to the runner."""

import os
import threading
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from celery import Celery, Task, signals
from django.conf import settings

from termbank.memory import give_back

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "termbank.settings")


def verified(url: str) -> str:
    """Left to itself, kombu accepts any certificate. What the address says of that still counts."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    options = {"ssl_cert_reqs": "required"} | dict(parse_qsl(parts.query))
    return parts._replace(query=urlencode(options)).geturl()


app = Celery("termbank")
app.conf.update(
    accept_content=["json"],
    task_serializer="json",
    task_ignore_result=True,
    task_default_queue="short",
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # cancels none of ours: none has `acks_late`
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.broker_url = verified(settings.REDIS_URL)
    app.conf.broker_transport_options = {"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0}
else:
    folder = settings.HOME / "broker"
    folder.mkdir(exist_ok=True)
    app.conf.broker_url = "filesystem://localhost"
    app.conf.broker_transport = "termbank.jobs.transport:Transport"
    app.conf.broker_transport_options = {
        "data_folder_in": str(folder),
        "data_folder_out": str(folder),
        "control_folder": str(folder / "control"),
        "polling_interval": 0.1,
    }


@app.task(name="termbank.execute_job", bind=True)
def execute_job(task: Task, job_id: int) -> None:
    from termbank.jobs.runner import execute  # models load only once Django is set up

    execute(job_id, task.request.hostname)
    give_back()


@signals.setup_logging.connect
def keep_django_logging(**kwargs: Any) -> None:
    """A receiver, even an empty one, stops Celery from setting up its own."""


@signals.celeryd_after_setup.connect
def start_heartbeat(sender: str, **kwargs: Any) -> None:
    from termbank.jobs.heartbeat import beat_for_ever

    queue = next(iter(app.amqp.queues.consume_from))
    threading.Thread(target=beat_for_ever, args=(sender, queue), daemon=True).start()
