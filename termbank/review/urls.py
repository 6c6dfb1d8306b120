from django.urls import path

from termbank.review.views import context, dashboard, drafts, table, workbench

app_name = "review"
urlpatterns = [
    path("", workbench.card, name="card"),
    path("flagged/", workbench.card, {"flagged": True}, name="flagged"),
    path("decide/", workbench.decide, name="decide"),
    path("undo/", workbench.undo, name="undo"),
    path("comment/", workbench.comment, name="comment"),
    path("add/", workbench.add, name="add"),
    path("draft/", workbench.draft, name="draft"),
    path("drafts/", drafts.settings, name="drafts"),
    path("sync/", workbench.sync, name="sync"),
    path("sentences/", context.sentences, name="sentences"),
    path("related/", context.related, name="related"),
    path("table/", table.table, name="table"),
    path("table/preview/", table.preview, name="preview"),
    path("table/apply/", table.apply, name="apply"),
    path("table/undo/", table.undo, name="undo-batch"),
    path("progress/", dashboard.dashboard, name="dashboard"),
]
