from django.urls import path

from termbank.banks.views import attach, browse, terms, write

app_name = "banks"

urlpatterns = [
    path("", terms.terms, name="terms"),
    path("columns/", terms.columns, name="columns"),
    path("history/", browse.history, name="history"),
    path("deleted/", browse.deleted, name="deleted"),
    path("new/", write.add, name="entry-add"),
    path("<int:pk>/", browse.entry, name="entry"),
    path("<int:pk>/edit/", write.edit, name="entry-edit"),
    path("<int:pk>/links/", attach.links, name="entry-links"),
    path("<int:pk>/pictures/", attach.pictures, name="entry-pictures"),
    path("pictures/<int:pk>/", attach.picture, name="picture"),
    path("<int:pk>/cell/", terms.cell, name="entry-cell"),
    path("<int:pk>/merge/", write.merge, name="entry-merge"),
    path("<int:pk>/split/", write.split, name="entry-split"),
    path("<int:pk>/delete/", write.delete, name="entry-delete"),
    path("<int:pk>/restore/", write.restore, name="entry-restore"),
    path("<int:pk>/revert/", write.revert, name="entry-revert"),
    path("<int:pk>/undo/", write.undo, name="entry-undo"),
]
