import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("exports", "0001_initial")]

    operations = [
        migrations.AddField("ruling", "terms", models.JSONField(default=list)),
        migrations.AddField("ruling", "chosen", models.BigIntegerField(blank=True, null=True)),
        migrations.AddField("ruling", "domain", models.TextField(blank=True)),
        migrations.AddField("finding", "terms", models.JSONField(default=list)),
        migrations.AddField("finding", "term", models.BigIntegerField(null=True)),
        migrations.AddField("finding", "sent", models.BooleanField(default=False)),
        migrations.AddField(
            "finding",
            "ruling",
            models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="findings",
                to="exports.ruling",
            ),
        ),
        migrations.AddIndex("finding", models.Index(fields=["report", "term"], name="findings_by_term")),
        migrations.RemoveConstraint("ruling", "one_ruling_a_finding"),
        # With a default, the keys can come back to tables that have rows.
        migrations.AlterField("ruling", "key", models.CharField(default="", max_length=1000)),
        migrations.AlterField("finding", "key", models.TextField(default="")),
    ]
