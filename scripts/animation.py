"""Make the README's animation, from the playback of lesson 04's explorer."""

from pathlib import Path

from gdhelpers import explorers

if __name__ == "__main__":
    explorer, target = explorers.learn_both(), Path(__file__).parent.parent / "docs" / "learning.gif"
    explorer.controls["lr"].value = 0.07
    explorer.save(target)
    print(f"{target.name}: {target.stat().st_size // 1000} kB")
