from django.urls import URLPattern, URLResolver, include, path

from termbank.banks.views import banks, browse, team, write

app_name = "banks"

_terms = [
    path("", browse.terms, name="terms"),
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

_bank: list[URLPattern | URLResolver] = [
    path("", banks.overview, name="overview"),
    path("settings/", banks.edit, name="settings"),
    path("settings/delete/", banks.delete, name="delete"),
    path("team/", team.team, name="team"),
    path("team/members/<int:pk>/", team.member, name="member"),
    path("team/invitations/<int:pk>/withdraw/", team.withdraw, name="withdraw"),
    path("terms/", include(_terms)),
]

urlpatterns = [
    path("", banks.bank_list, name="list"),
    path("banks/new/", banks.create, name="create"),
    path("banks/<slug:slug>/", include(_bank)),
]
