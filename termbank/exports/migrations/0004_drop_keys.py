from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("exports", "0003_find_term_ids")]

    operations = [migrations.RemoveField("ruling", "key"), migrations.RemoveField("finding", "key")]
