from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("banks", "0017_anchor")]

    operations = [migrations.AddField("listchange", "undone_at", models.DateTimeField(null=True))]
