from django.db import migrations, models

from termbank.database import batches, update
from termbank.review.keys import search_key


def fold_decisions(apps, schema_editor):
    decision = apps.get_model("review", "Decision")
    for rows in batches(list(decision.objects.values_list("pk", "source", "target")), 2000):
        update(decision, ["folded"], [(search_key(source, target), pk) for pk, source, target in rows])


class Migration(migrations.Migration):

    dependencies = [
        ('review', '0005_shelf_and_remarks'),
    ]

    operations = [
        migrations.AddField(
            model_name='decision',
            name='folded',
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name='batch',
            name='action',
            field=models.CharField(choices=[('accept', 'Accepted'), ('do-not-translate', 'Do not translate'), ('wrong-translation', 'Wrong translation'), ('not-a-term', 'Not a term'), ('skip', 'Skipped'), ('flag', 'Flagged'), ('add', 'Added')], max_length=20),
        ),
        migrations.RunPython(fold_decisions, migrations.RunPython.noop),
    ]
