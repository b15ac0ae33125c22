<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="props" tilewidth="112" tileheight="144" tilecount="26" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0"><image source="props/arch.png" width="80" height="80"/></tile>
 <tile id="1"><image source="props/banner.png" width="16" height="48"/></tile>
 <tile id="2"><image source="props/bush.png" width="32" height="16"/></tile>
 <tile id="3"><image source="props/bush2.png" width="48" height="22"/></tile>
 <tile id="4"><image source="props/caps.png" width="16" height="16"/></tile>
 <tile id="5"><image source="props/chain.png" width="16" height="32"/></tile>
 <tile id="6"><image source="props/column.png" width="16" height="48"/></tile>
 <tile id="7"><image source="props/crystal.png" width="32" height="30"/></tile>
 <tile id="8"><image source="props/crystal2.png" width="16" height="15"/></tile>
 <tile id="9"><image source="props/crystal3.png" width="32" height="24"/></tile>
 <tile id="10"><image source="props/crystal4.png" width="16" height="13"/></tile>
 <tile id="11"><image source="props/drip.png" width="16" height="16"/></tile>
 <tile id="12"><image source="props/drip2.png" width="16" height="32"/></tile>
 <tile id="13"><image source="props/grass0.png" width="16" height="16"/></tile>
 <tile id="14"><image source="props/grass1.png" width="16" height="16"/></tile>
 <tile id="15"><image source="props/grass2.png" width="16" height="16"/></tile>
 <tile id="16"><image source="props/grass3.png" width="16" height="16"/></tile>
 <tile id="17"><image source="props/grass4.png" width="16" height="16"/></tile>
 <tile id="18"><image source="props/pillar.png" width="16" height="144"/></tile>
 <tile id="19"><image source="props/sign.png" width="16" height="16"/></tile>
 <tile id="20"><image source="props/stump.png" width="16" height="26"/></tile>
 <tile id="21"><image source="props/tree.png" width="112" height="112"/></tile>
 <tile id="22"><image source="props/tree2.png" width="80" height="80"/></tile>
 <tile id="23"><image source="props/urn.png" width="16" height="16"/></tile>
 <tile id="24"><image source="props/vine.png" width="16" height="32"/></tile>
 <tile id="25"><image source="props/vine2.png" width="16" height="16"/></tile>
</tileset>
