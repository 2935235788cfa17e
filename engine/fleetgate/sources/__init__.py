"""Git trees and folders, read as bytes."""
