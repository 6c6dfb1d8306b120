from django.db import migrations
from django.db.models import Count, Min


def count_steps(apps, schema_editor):
    step = apps.get_model("banks", "Step")
    batches = apps.get_model("banks", "Change").objects.values("bank_id", "batch", "action")
    rows = batches.annotate(first_id=Min("pk"), size=Count("pk")).order_by("first_id")
    step.objects.bulk_create([step(**row) for row in rows], batch_size=1000)


class Migration(migrations.Migration):
    dependencies = [("banks", "0007_steps")]

    operations = [migrations.RunPython(count_steps, migrations.RunPython.noop)]
