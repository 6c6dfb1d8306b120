from django.urls import path

from termbank.exports.views import exporting, outputs, readiness, using

app_name = "exports"
urlpatterns = [
    path("", exporting.index, name="index"),
    path("download/", exporting.download, name="download"),
    path("prepare/", exporting.prepare, name="prepare"),
    path("releases/", exporting.releases, name="releases"),
    path("readiness/", readiness.index, name="readiness"),
    path("readiness/rulings/", readiness.rulings, name="rulings"),
    path("readiness/rulings/<int:pk>/withdraw/", readiness.withdraw, name="withdraw"),
    path("check/", using.check, name="check"),
    path("annotate/", using.annotate, name="annotate"),
    path("<int:pk>/", outputs.detail, name="output"),
    path("<int:pk>/file/", outputs.file, name="file"),
    path("<int:pk>/list/", outputs.listing, name="list"),
    path("<int:pk>/delete/", outputs.delete, name="delete"),
    path("<int:pk>/differences/", exporting.compare, name="differences"),
    path("<int:pk>/refresh/", readiness.refresh, name="refresh"),
    path("<int:pk>/answer/", readiness.answer, name="answer"),
    path("<int:pk>/rivals/", using.send_rivals, name="rivals"),
]
