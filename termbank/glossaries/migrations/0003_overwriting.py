from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('glossaries', '0002_corrections'),
    ]

    operations = [
        migrations.AlterField(
            model_name='glossaryimport',
            name='conflicts',
            field=models.CharField(choices=[('keep', "Keep the bank's values, and add other translations as synonyms"), ('correct', "Take the file's spellings, and keep the bank's other values"), ('replace', "Take the file's values"), ('overwrite', "Take the file's values even where the bank's are newer, and bring back what was deleted"), ('skip', 'Leave those entries as they are')], default='keep', max_length=10),
        ),
    ]
