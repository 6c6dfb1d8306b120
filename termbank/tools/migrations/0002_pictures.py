from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tools", "0001_initial")]

    operations = [migrations.AddField("key", "pictures", models.BooleanField(default=False))]
