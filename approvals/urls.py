"""The gate's routes."""

from django.urls import path

from approvals.views import metrics, review

urlpatterns = [
    path("review/", review.review, name="review"),
    path("review/<int:pk>/", review.review, name="card"),
    path("review/<int:pk>/decide/", review.decide, name="decide"),
    path("review/<int:pk>/preview/", review.preview, name="preview"),
    path("review/<int:pk>/settle/", review.settle, name="settle"),
    path("metrics/", metrics.metrics, name="metrics"),
]
