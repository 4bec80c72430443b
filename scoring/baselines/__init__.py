"""The methods of two papers, as published: baselines that give a similarity, not a calibrated mark.

Adams, Roy and Krishnapuram (2016) compare Vecalign with other vector methods for short answers.
The LSA methods follow a study of latent semantic analysis as a measure of translation adequacy.
"""
