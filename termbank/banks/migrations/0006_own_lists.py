from django.db import migrations, models


def list_domains(apps, schema_editor):
    alias = schema_editor.connection.alias
    concepts = apps.get_model("banks", "Concept")._base_manager.using(alias).filter(deleted_at=None)
    for bank in apps.get_model("banks", "Bank").objects.using(alias):
        values = [bank.domain, *concepts.filter(bank=bank).values_list("domain", flat=True).distinct()]
        bank.domains = sorted({name.strip() for value in values for name in value.split(";")} - {""}, key=str.casefold)
        bank.save(update_fields=["domains"])


class Migration(migrations.Migration):

    dependencies = [
        ('banks', '0005_sign_off'),
    ]

    operations = [
        migrations.AddField(
            model_name='bank',
            name='domains',
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name='bank',
            name='fields',
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.RunPython(list_domains, migrations.RunPython.noop),
    ]
