from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("banks", "0018_undone_at")]

    # The column stays as it is, and SQLite would copy the table.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField("bank", "slug", models.SlugField(allow_unicode=True, max_length=60, unique=True))
            ]
        )
    ]
