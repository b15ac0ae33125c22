#!/usr/bin/perl -0pi
# Readies a map that Tiled has exported for tmxrasterizer. BOX is the part to compare: x, y, width and height.
use JSON::PP;
my ($left, $top, $width, $height) = split ' ', $ENV{BOX};

# It draws shapes and text as the editor does.
sub is_tile {
  my ($object) = @_;
  my $file;
  return $object =~ /\bgid=/ || ($object =~ /template="(.*?)"/ && open($file, '<', $1) && readline($file) =~ /\bgid\b/);
}
s{<object [^>]*?(/>|>.*?</object>)}{ my $object = $&; is_tile($object) ? $object : '' }gse;

# Version 1.8 does not read from JSON that a picture repeats.
sub mark_repeats {
  for my $layer (@{ $_[0]{layers} // [] }) {
    my $repeats = join '', map { qq( $_="1") } grep { $layer->{$_} } qw(repeatx repeaty);
    s/<imagelayer id="$layer->{id}"(?![^>]*repeat)/$&$repeats/;
    mark_repeats($layer);
  }
}
open my $original, '<', $ENV{ORIGINAL} or die $!;
mark_repeats(eval { JSON::PP->new->decode(scalar readline $original) } // {});

# It draws a repeating picture once, so each repetition becomes a layer.
sub places {
  my ($layer, $axis, $side, $from, $length) = @_;
  my $offset = $layer =~ /offset$axis="(.*?)"/ ? $1 : 0;
  return $offset unless $layer =~ /repeat$axis="1"/ && $layer =~ /<image [^>]*$side="(\d+)"/;
  return map { $offset + $_ * $1 } int(($from - $offset) / $1) - 1 .. int(($from + $length - $offset) / $1);
}
s{<imagelayer[^>]*repeat[^>]*>.*?</imagelayer>}{
  my $layer = $&;
  my $bare = $layer =~ s/ (offset|repeat)[xy]=".*?"//gr;
  join '', map {
    my $y = $_;
    map { $bare =~ s/<imagelayer/$& offsetx="$_" offsety="$y"/r } places($layer, 'x', 'width', $left, $width);
  } places($layer, 'y', 'height', $top, $height);
}gse;

# Its picture is as large as what is in it, so a pixel far above and left of everything shows where the box is.
my $pin = sub { qq(<imagelayer offsetx="$_[0]" offsety="$_[1]"><image source="pin.png"/></imagelayer>) };
my $pins = $pin->($left - $ENV{FAR}, $top - $ENV{FAR}) . $pin->($left + $width, $top + $height);
s{</map>}{$pins</map>};
