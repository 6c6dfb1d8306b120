from django.urls import path

from termbank.upkeep.views import bulk, duplicates

app_name = "upkeep"

urlpatterns = [
    path("changes/", bulk.changes, name="changes"),
    path("changes/new/", bulk.new, name="change-new"),
    path("changes/<int:pk>/", bulk.change, name="change"),
    path("changes/<int:pk>/apply/", bulk.apply, name="change-apply"),
    path("changes/<int:pk>/undo/", bulk.undo, name="change-undo"),
    path("export/", bulk.export, name="export"),
    path("known/", duplicates.known, name="known"),
    path("duplicates/", duplicates.pairs, name="duplicates"),
    path("duplicates/scan/", duplicates.scan, name="duplicates-scan"),
    path("duplicates/<int:pk>/", duplicates.decide, name="duplicates-decide"),
]
