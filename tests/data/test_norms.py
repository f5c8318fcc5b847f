import pytest

from hf_hybrid.data.norms import read_norms
from hf_hybrid.errors import InputError

# Invented ratings in each publisher's layout.
LAYOUTS = {
    "glasgow": "Words,Length,AROU,,,VAL,,,DOM,,\n,,M,SD,N,M,SD,N,M,SD,N\n"
    "glee,4,7,1,30,9,1,30,6,1,30\nnull,4,3,1,30,5,1,30,1,1,30\n",
    "flat glasgow": "Word,Arousal,ArousalSD,Valence,Dominance\rglee,7,1,9,6\rnull,3,1,5,1\r",
    "warriner": ",Word,V.Mean.Sum,V.SD.Sum,A.Mean.Sum,D.Mean.Sum\n1,glee,9,1,7,6\n2,null,5,1,3,1\n",
    "nrc 1": "Word\tValence\tArousal\tDominance\nglee\t1.0\t0.75\t0.625\nnull\t0.5\t0.25\t0\n",
    "nrc 1 without a header": "glee\t1.0\t0.75\t0.625\nnull\t0.5\t0.25\t0\n",
    "nrc 2": "term\tvalence\tarousal\tdominance\nglee\t1\t0.5\t0.25\nnull\t0\t-0.5\t-1\n",
    "spreadsheet": "\ufeffMy norms\r\n\r\nWORD;Valence ;Arousal;Dominance\r\nglee;9,0;7,0;6\r\n;;;\r\nnull;5;3;1\r\n",
    "retyped": "word,val,,arou,dom\n,m,sd,m,m,note\nglee,1,0,.5,.25,x\nnull,0,0,−.5,−1,y\n",
    "senses": "word,valence,arousal,dominance\nglee (a),9,6,5\nglee (b),9,8,7\nnull,5,3,1\nnull (law),1,1,1\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_ratings(layout, tmp_path):
    path = tmp_path / "norms.txt"
    path.write_bytes(LAYOUTS[layout].encode())
    assert read_norms(path) == {"glee": (1, 0.5, 0.25), "null": (0, -0.5, -1)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a Glasgow"),
        (b"word,valence\nglee,9\n", "not a Glasgow"),
        (b"word,valence,arousal,dominance\n", "no ratings"),
        (b"word,valence,arousal,dominance\nglee,9,NA,6\n", "line 2"),
        (b"word,valence,arousal,dominance\nglee,9,5,7,5,6,5\n", "line 2"),
        (b"word,valence,arousal,dominance\nglee,90,70,60\n", "from 60 to 90"),
        (b"word,valence,arousal,dominance\ncaf\xe9,9,7,6\n", "UTF-8"),
    ],
)
def test_errors_name_the_cause(content, message, tmp_path):
    path = tmp_path / "norms.csv"
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_norms(path)


def test_the_published_glasgow_file_is_read(public_data_directory):
    norms = read_norms(public_data_directory / "glasgow" / "glasgow_norms.csv")
    assert len(norms) > 4600
    assert all(-1 <= rating <= 1 for ratings in norms.values() for rating in ratings)


@pytest.mark.parametrize(("ratings", "scale"), [("1,4,7", (1, 7)), ("1,3,5", (1, 5)), ("-3,0,3", (-3, 3))])
def test_other_scales_must_be_stated(save_file, ratings, scale):
    path = save_file("norms.csv", f"word,valence,arousal,dominance\nglee,{ratings}\n")
    assert read_norms(path, scale) == {"glee": (-1, 0, 1)}
    with pytest.raises(InputError, match="--norms-scale"):
        read_norms(path)
    with pytest.raises(InputError, match=r"scale=\(0, 2\)"):
        read_norms(path, (0, 2))
