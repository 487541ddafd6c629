from class_quiz.rules import ClassQuiz

__all__ = ["ClassQuiz"]
