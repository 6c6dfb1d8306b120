from django.urls import path

from termbank.banks.views import browse, terms, write

app_name = "banks"

urlpatterns = [
    path("", terms.terms, name="terms"),
    path("history/", browse.history, name="history"),
    path("deleted/", browse.deleted, name="deleted"),
    path("new/", write.add, name="entry-add"),
    path("<int:pk>/", browse.entry, name="entry"),
    path("<int:pk>/edit/", write.edit, name="entry-edit"),
    path("<int:pk>/merge/", write.merge, name="entry-merge"),
    path("<int:pk>/split/", write.split, name="entry-split"),
    path("<int:pk>/delete/", write.delete, name="entry-delete"),
    path("<int:pk>/restore/", write.restore, name="entry-restore"),
    path("<int:pk>/revert/", write.revert, name="entry-revert"),
    path("<int:pk>/undo/", write.undo, name="entry-undo"),
]
